#!lua flags=allow-oom
-- Publishes a commit that the replicas have. The key leads to the channels' node.
redis.set_repl(redis.REPL_NONE)
for i = 1, #ARGV, 2 do
  redis.call('SPUBLISH', ARGV[i], ARGV[i + 1])
end
