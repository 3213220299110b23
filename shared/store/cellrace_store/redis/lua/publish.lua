#!lua flags=allow-oom
-- Publishes a commit that the replicas have. The key leads to the channels' node.
-- ARGV: the channels' suffix, then channels and messages.
redis.set_repl(redis.REPL_NONE)
for i = 2, #ARGV, 2 do
  redis.call('SPUBLISH', ARGV[i] .. ARGV[1], ARGV[i + 1])
end
