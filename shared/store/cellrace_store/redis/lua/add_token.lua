#!lua
-- Gives a player one more token, for a transfer, a recovery or a sign-in. Returns 0 if refused.
-- The field named by `kind` keeps the last receipt and the token that it got. The same receipt
-- again is a retry after a lost answer, and its token replaces the one that never arrived.
local account = KEYS[1]
-- `proof` is the device that made a transfer code, or the digest of a recovery code.
local kind, receipt, device, label, now, most, proof, next_code = unpack(ARGV)
if redis.call('EXISTS', account) == 0 then
  return 0
end

local function drop(old)
  return redis.call('HDEL', account, 'token:' .. old, 'used:' .. old, 'label:' .. old) > 0
end

local last_receipt, lost = string.match(redis.call('HGET', account, kind) or '', '(.+) (.+)')
local is_retry = receipt == last_receipt
if is_retry and not drop(lost) then
  -- That device has been signed out since.
  return 0
end
if kind == 'recovered' then
  if not is_retry and redis.call('HGET', account, 'recovery') ~= proof then
    return 0
  end
  redis.call('HSET', account, 'recovery', next_code, 'recovery_by', device)
elseif kind == 'transferred' and not is_retry then
  if redis.call('HEXISTS', account, 'token:' .. proof) == 0 then
    return 0
  end
end

local others = {}
for _, field in ipairs(redis.call('HKEYS', account)) do
  local other = string.match(field, '^token:(.+)')
  if other then
    local used = redis.call('HGET', account, 'used:' .. other) or redis.call('HGET', account, field)
    table.insert(others, { device = other, used = tonumber(used) })
  end
end
table.sort(others, function(a, b) return a.used > b.used end)
for index = tonumber(most), #others do
  drop(others[index].device)
end
redis.call('HSET', account, 'token:' .. device, now, 'label:' .. device, label)
redis.call('HSET', account, kind, receipt .. ' ' .. device)
return 1
