kb: observatory.pl
steps: 16
reward: {count: citation}
observations:
  3: ["flash(t4, draco)", "confirmed(t4)"]
  4: ["distrust(quote(flash(t2, lyra)))"]
  7: ["flash(t5, draco)", "confirmed(t5)"]
  11: ["flash(t6, draco)", "confirmed(t6)", "flash(t7, cetus)"]
