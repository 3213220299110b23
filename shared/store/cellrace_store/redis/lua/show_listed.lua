#!lua
-- ARGV: rooms and their snapshots, in turn. Only those of open rooms are kept.
local open, snapshots = unpack(KEYS)
for i = 1, #ARGV, 2 do
  if redis.call('ZSCORE', open, ARGV[i]) then
    redis.call('HSET', snapshots, ARGV[i], ARGV[i + 1])
  end
end
