
function requestFeatures(request: MoveRequest): number[][] {
  if (!FEATURES.length) return request.legal.map(() => []);
  throw new RangeError("the request has no features: give this player `features = true`");
}
