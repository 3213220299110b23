#!lua flags=allow-oom
-- Ends a device's token. A device that signs itself out keeps the recovery code, as its way back.
-- One that is signed out by another may be a stranger's, who may also have made the code on a
-- device that has since left the list. So then the code stays only while its maker is signed in.
local account = KEYS[1]
local device, asker = unpack(ARGV)
local ended = redis.call('HDEL', account, 'token:' .. device, 'used:' .. device, 'label:' .. device)
local maker = redis.call('HGET', account, 'recovery_by') or ''
if ended > 0 and device ~= asker and redis.call('HEXISTS', account, 'token:' .. maker) == 0 then
  redis.call('HDEL', account, 'recovery', 'recovery_by', 'recovered')
end
