#!lua flags=allow-oom
-- Takes a member out. If a week froze during their stay, the stay is kept for that week's table.
-- The last admin's place passes to the oldest member, and the last member takes the club along.
local _, members, former, barred = unpack(KEYS)
local player, now, frozen_before, how, most_former = unpack(ARGV)
local member = redis.call('HGET', members, player)
if how == 'deleted' then
  redis.call('SREM', barred, player)
  for _, stay in ipairs(redis.call('ZRANGE', former, 0, -1)) do
    if string.match(stay, '%S+') == player then
      redis.call('ZREM', former, stay)
    end
  end
end
if not member then
  return
end
redis.call('HDEL', members, player)
local joined_at = string.match(member, '%d+')
if how ~= 'deleted' and tonumber(joined_at) < tonumber(frozen_before) then
  redis.call('ZADD', former, now, player .. ' ' .. joined_at .. ' ' .. now)
  redis.call('ZREMRANGEBYRANK', former, 0, -most_former - 1)
end
if how == 'removed' and redis.call('SCARD', barred) < tonumber(most_former) then
  redis.call('SADD', barred, player)
end

local flat, oldest, since = redis.call('HGETALL', members), nil, nil
for i = 1, #flat, 2 do
  local at, is_admin = string.match(flat[i + 1], '(%d+) (%d)')
  if is_admin == '1' then
    return
  elseif not oldest or tonumber(at) < tonumber(since) then
    oldest, since = flat[i], at
  end
end
if oldest then
  redis.call('HSET', members, oldest, since .. ' 1')
else
  redis.call('DEL', unpack(KEYS))
end
