import { nearestName } from "@thetahat/parser";

/** A hint that names the nearest other of the known names, if one is near. */
export function suggestion(name: string, known: readonly string[]): string | undefined {
  const others = known.filter((other) => other !== name);
  const near = nearestName(name, others);
  return near && `did you mean \`${near}\`?`;
}
