#!lua flags=allow-oom
-- Gives some entries of a command stream new contents. All entries keep their ids and their order.
-- ARGV: ids and their contents, in turn.
local stream, contents = KEYS[1], {}
for i = 1, #ARGV, 2 do
  contents[ARGV[i]] = ARGV[i + 1]
end
local entries = redis.call('XRANGE', stream, '-', '+')
if #entries > 0 then
  redis.call('DEL', stream)
end
for _, entry in ipairs(entries) do
  redis.call('XADD', stream, entry[1], 'c', contents[entry[1]] or entry[2][2])
end
