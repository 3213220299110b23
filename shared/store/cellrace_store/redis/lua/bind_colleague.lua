#!lua
-- Makes an account this colleague's, unless it is gone or another's. Returns whether it is theirs.
local account, colleague = KEYS[1], ARGV[1]
if redis.call('EXISTS', account) == 0 then
  return 0
end
redis.call('HSETNX', account, 'colleague', colleague)
return redis.call('HGET', account, 'colleague') == colleague and 1 or 0
