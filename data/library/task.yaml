kb: library.pl
steps: 7
reward: {count: found}
ration: [forward]
observations:
  3: ["holds(cafe, cookbook)"]
