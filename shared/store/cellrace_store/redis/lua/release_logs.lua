#!lua flags=allow-oom
-- Clears the marks of logs that are archived, except those that have changed since.
-- KEYS: the partition's marks, then the logs. ARGV: for each log its id, its mark, and how long
-- it lingers in Redis, which is empty for one that still runs.
local marks = KEYS[1]
for i = 2, #KEYS do
  local subject, mark, linger = unpack(ARGV, 3 * i - 5, 3 * i - 3)
  if redis.call('HGET', marks, subject) == mark then
    redis.call('HDEL', marks, subject)
    if linger ~= '' then
      redis.call('PEXPIRE', KEYS[i], linger)
    end
  end
end
