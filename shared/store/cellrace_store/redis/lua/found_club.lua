#!lua
-- Makes a club with its first member, who is its admin.
local club, members = unpack(KEYS)
local player, now, name, secret = unpack(ARGV)
redis.call('HSET', club, 'name', name, 'secret', secret, 'created', now)
redis.call('HSET', members, player, now .. ' 1')
