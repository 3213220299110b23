#!lua flags=allow-oom
-- Raises numbers that must never fall. The time goes to disk only when its minute changes.
for i = 1, #ARGV, 2 do
  local field, new, old = ARGV[i], tonumber(ARGV[i + 1]), redis.call('HGET', KEYS[1], ARGV[i]) or 0
  if new > tonumber(old) then
    local is_small = field == 'time' and math.floor(new / 60000) == math.floor(old / 60000)
    redis.set_repl(is_small and redis.REPL_REPLICA or redis.REPL_ALL)
    redis.call('HSET', KEYS[1], field, ARGV[i + 1])
  end
end
