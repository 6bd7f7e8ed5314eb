-- wrk's requests for scripts/load: each is a new random position, so that only the tables' own cache can help.

local COLUMNS, ROWS, STONES = 9, 5, 7

function init(args)
    math.randomseed(tonumber(args[1]))
end

function request()
    local points, white, placed = {}, math.random(STONES - 1), 0
    for at = 1, COLUMNS * ROWS do
        points[at] = "."
    end
    while placed < STONES do
        local at = math.random(COLUMNS * ROWS)
        if points[at] == "." then
            placed = placed + 1
            points[at] = placed <= white and "W" or "B"
        end
    end
    local rows = {}
    for row = 1, ROWS do
        rows[row] = table.concat(points, "", (row - 1) * COLUMNS + 1, row * COLUMNS):gsub("%.+", string.len)
    end
    return wrk.format("GET", "/probe?fen=" .. table.concat(rows, "/") .. "_w")
end

-- The last line of the output: requests, requests a second, the 99th percentile in milliseconds, and failures.
function done(summary, latency)
    local errors = summary.errors
    local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
    local rate = summary.requests / summary.duration * 1e6
    print(string.format("%d %d %.1f %d", summary.requests, rate, latency:percentile(99) / 1000, failed))
end
