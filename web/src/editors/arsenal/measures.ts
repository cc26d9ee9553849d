/** The columns of a balance report. `beyond` is said in place of null. */
export const MEASURES = [
  { name: "burstDps", title: "Damage a second", colour: "accent", beyond: "" },
  { name: "sustainedDps", title: "With reloads", colour: "good", beyond: "" },
  { name: "reach", title: "Reach", colour: "info", beyond: "anywhere" },
  { name: "timeToKill", title: "Seconds to kill", colour: "violet", beyond: "never" },
] as const;
export type Measure = (typeof MEASURES)[number];
