#!lua flags=no-writes
-- For each call in a JSON list, 1 if this user may make it, and else 0. It makes none of them.
local allowed = {}
for i, call in ipairs(cjson.decode(ARGV[1])) do
  allowed[i] = redis.acl_check_cmd(unpack(call)) and 1 or 0
end
return allowed
