#!lua flags=allow-oom
-- Lets Redis drop the logs that the archive has, except those that have changed since.
-- KEYS: the partition's marks, then the logs. ARGV: how long a log lingers, then each id and `v`.
local marks, linger = KEYS[1], ARGV[1]
for i = 2, #KEYS do
  local subject, v = ARGV[2 * i - 2], ARGV[2 * i - 1]
  if redis.call('HGET', marks, subject) == v then
    redis.call('HDEL', marks, subject)
    redis.call('PEXPIRE', KEYS[i], linger)
  end
end
