#!lua flags=allow-oom
-- Makes all of a player's keys live at least this long; 0 is for ever. The account comes first.
local lifetime, left = tonumber(ARGV[1]), redis.call('PTTL', KEYS[1])
if left == -2 then
  return
end
for _, key in ipairs(KEYS) do
  if lifetime == 0 or left == -1 then
    redis.call('PERSIST', key)
  else
    redis.call('PEXPIRE', key, math.max(lifetime, left))
  end
end
