-- For wrk. Its arguments: a token, a method, a path, how many files, the first serial number, and a body.
-- In the path and the body, FILE stands for a file's number, HEX for those digits in hexadecimal, SERIAL for a
-- number that no other request has, and BRANCH for one from 00 to 99.
local files, serial
local parts, marks = {}, {}

-- Each mark is filled to a fixed width, so the request is split once. Searching it anew takes wrk half a core.
local FILE, HEX, SERIAL, BRANCH = ("\1"):rep(6), ("\2"):rep(12), ("\3"):rep(9), ("\4"):rep(2)

local function widen(text)
  return text and (text:gsub("FILE", FILE):gsub("HEX", HEX):gsub("SERIAL", SERIAL):gsub("BRANCH", BRANCH))
end

function init(arguments)
  wrk.headers["Authorization"] = "Bearer " .. arguments[1]
  local method, path, body = arguments[2], arguments[3], arguments[6]
  files, serial = tonumber(arguments[4]), tonumber(arguments[5])
  if body then
    wrk.headers["Content-Type"] = "application/json"
    wrk.headers["If-Match"] = "*"
  end
  for text, mark in wrk.format(method, widen(path), nil, widen(body)):gmatch("([^\1-\4]+)([\1-\4]*)") do
    parts[#parts + 1] = text
    parts[#parts + 1] = mark
    marks[#parts] = mark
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
  local values = { [FILE] = file, [HEX] = file:gsub("%d", "3%0"), [SERIAL] = string.format("%09d", serial), [""] = "" }
  values[BRANCH] = string.format("%02d", serial % 101 % 100)
  for i, mark in pairs(marks) do
    parts[i] = values[mark]
  end
  return table.concat(parts)
end

function done(summary)
  local errors = summary.errors
  print(string.format('{"count": %d, "seconds": %f, "bytes": %d, "failures": %d}', summary.requests,
    summary.duration / 1e6, summary.bytes, errors.connect + errors.read + errors.write + errors.status))
end
