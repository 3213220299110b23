#!lua
-- Makes a member an admin, or no longer one. Returns 0 where they are no member.
local members, player, is_admin = KEYS[2], ARGV[1], ARGV[2]
local member = redis.call('HGET', members, player)
if not member then
  return 0
end
redis.call('HSET', members, player, string.match(member, '%d+') .. ' ' .. is_admin)
return 1
