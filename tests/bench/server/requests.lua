-- For wrk. Its arguments: a token, a method, a path, how many files, the first serial number, and a body.
-- In the path and the body, FILE stands for a file's number, HEX for those digits in hexadecimal, and SERIAL for a
-- number that no other request has.
local method, path, files, serial, body

function init(arguments)
  wrk.headers["Authorization"] = "Bearer " .. arguments[1]
  method, path, body = arguments[2], arguments[3], arguments[6]
  files, serial = tonumber(arguments[4]), tonumber(arguments[5])
  if body then
    wrk.headers["Content-Type"] = "application/json"
    wrk.headers["If-Match"] = "*"
  end
  -- wrk sends a request that never changes without calling Lua.
  if files == 1 and not path:find("SERIAL") then
    wrk.path, request = path:gsub("FILE", "000000"), nil
  end
end

function request()
  serial = serial + 1
  -- A prime stride visits every file, and none soon after its neighbour.
  local file = string.format("%06d", serial * 7919 % files)
  local function fill(text)
    return (text:gsub("FILE", file):gsub("HEX", (file:gsub("%d", "3%0"))):gsub("SERIAL", serial))
  end
  return wrk.format(method, fill(path), nil, body and fill(body))
end

function done(summary)
  local errors = summary.errors
  print(string.format('{"count": %d, "seconds": %f, "bytes": %d, "failures": %d}', summary.requests,
    summary.duration / 1e6, summary.bytes, errors.connect + errors.read + errors.write + errors.status))
end
