#!lua flags=allow-oom
-- Drops a player's oldest rating changes, and the races, that the archive has.
-- KEYS: two, then the races. ARGV: when the newest of them ended, then the changes, oldest first.
local archived_to, history = unpack(KEYS, 1, 2)
-- It rises with every move, so that a caller can tell that there has been one.
local reached = math.max(ARGV[1], tonumber(redis.call('GET', archived_to) or 0) + 1)
redis.call('SET', archived_to, string.format('%d', reached))
for i = 2, #ARGV do
  if redis.call('LINDEX', history, 0) == ARGV[i] then
    redis.call('LPOP', history)
  end
end
for i = 3, #KEYS do
  redis.call('DEL', KEYS[i])
end
