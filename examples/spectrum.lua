-- Plots the spectrum of a signal from a CSV file, and lists its strongest tones. The first column
-- is the time in seconds, evenly spaced, and the second is the signal.
--   luacl examples/spectrum.lua [PICTURE.png [SIGNAL.csv]]
local cl = require "luacl"

local picture, path = arg[1] or "spectrum.png", arg[2] or os.tmpname()

-- With no file, make one: mains hum and two notes, in noise that is louder than they are.
if not arg[2] then
  local time = cl.arange(16000) / 4000
  local function tone(hertz) return cl.sin(2 * math.pi * hertz * time) end
  local volts = tone(50) + 0.5 * tone(440) + 0.25 * tone(1320) + cl.random.normal(#time)
  cl.write_csv(path, { time = time, volts = volts })
end
local columns, names = cl.read_csv(path)
if not arg[2] then os.remove(path) end

local time, signal = columns[names[1]], columns[names[2]]
local count = #signal

-- A Hann window keeps each tone from leaking into its neighbours. A gap counts as the mean.
local window = cl.sin(cl.arange(count) * (math.pi / count)):square()
local centred = cl.where(signal:isnan(), 0, signal - signal:nanmean())
local amplitude = (centred * window):rfft():abs() * (4 / count)
local frequency = cl.rfftfreq(count, (time[-1] - time[1]) / (count - 1))

local is_peak = amplitude:gt(amplitude:roll(1)) & amplitude:ge(amplitude:roll(-1))
local heights, places = cl.where(is_peak, amplitude, 0):topk(3)
for n, place in ipairs(places) do
  print(("%7.1f Hz  amplitude %.2f"):format(frequency[place], heights[n]))
end

cl.plot({
  { frequency, amplitude, label = names[2] },
  { frequency[places], heights, label = "strongest tones", style = "points" },
}, { file = picture, title = "Spectrum", xlabel = "Frequency (Hz)", ylabel = "Amplitude" })
print("wrote " .. picture)
