/** Half a second in, its window `hit` is open, with data, and its curve `grip` is 2. */
export const SIGNALS = {
  sets: [
    {
      animations: {
        clip: {
          length: 1,
          curves: {
            grip: [
              [0, 0],
              [1, 4],
            ],
          },
        },
      },
    },
  ],
  root: {
    type: "simple",
    animations: [{ slot: "clip" }],
    events: [{ name: "hit", time: 0.25, until: 0.75, data: { damage: 4 } }],
  },
};

export const OPENED = { name: "hit", window: "open", data: { damage: 4 } };
