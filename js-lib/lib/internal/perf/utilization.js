/**
 * The work of `eventLoopUtilization`.
 * @param {LoopTimes | undefined} times
 * @param {Utilization} [first] an earlier result, or with `second` a later one
 * @param {Utilization} [second] @returns {Utilization}
 */
function utilization(times, first, second) {
  if (!times) return { idle: 0, active: 0, utilization: 0 };
  const later = second && first ? first : { idle: times[1], active: times[0] - times[1] };
  const earlier = second ?? first;
  const idle = later.idle - (earlier?.idle ?? 0);
  const active = later.active - (earlier?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
}

module.exports = utilization;
