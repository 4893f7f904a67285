/** Of all threads together. Unlike the clock, it changes little when the machine is busy. */
export async function withCpuSeconds<Value>(work: () => Promise<Value>): Promise<[Value, number]> {
  const before = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return [value, (user + system) / 1e6];
}
