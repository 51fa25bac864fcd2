import { check, compile, fit, predict, residuals } from "thetahat";
import { describe, expect, test } from "vitest";
import { expectClose, rowOf } from "../../support.ts";

const refusalOf = (model, data, options?) => check(model, data, options).errors[0]?.message;
const estimateOf = (result, name) => rowOf(result, name).estimate;
const pairs = (text) => text.split(/,\s*/).map((pair) => pair.split("/"));

describe("a parameter beside a column that the model does not use", () => {
  const beside = (name, column) => refusalOf(`y ~ normal(${name}, 1)`, { y: [1, 4, 2], [column]: [3, 1, 2] });

  test.each(
    pairs(`sped/speed, speeed/speed, spede/speed, psed/pesd, speeds/speed, spee/speed, peed/speed, sspeed/speed,
      dpeed/speed, Sped/speed, doze/dose, dos/dose, tiem/time, aeg/age, agee/age, wtt/wt, hpp/hp, wieght/weight,
      tempreture/temperature, Sepal_Length/Sepal.Length, SepalLength/Sepal.Length, Petal.Widht/Petal.Width,
      bodymass/body mass, body_mas/body_mass, x_1/x1, log_dos/log_dose, ph_ecog/ph.ecog, smok/smoke, grösse/grösze`),
  )("%s is refused beside %s", (name, column) => {
    expect(beside(name, column)).toContain(`close to \`${column}\``);
  });

  test.each(
    pairs(`b1/x1, b_age/age, b_wt/bwt, rate/date, rate/race, size/site, shape/share, scale/sale, mean/meal, beta/meta, tau/tax,
      bage/age, aage/age, bspeed/speed, b_income/income, income_b/income, dose50/dose, time0/time, beta1/beta2, b/x,
      mu/mg, sd/id, b_x/b_y, p_control/n_control, sd_weight/se_weight, male/female, Vmax/Vmin, intercept/interest,
      log_rate/log_date, slope/scope, base/case, bprice/aprice, ka/km, mu_a/mu_b, logdose/dose, sigma/stigma`),
  )("%s is free beside %s", (name, column) => {
    expect(beside(name, column)).toBeUndefined();
  });

  const cars = { dist: [2, 10, 4, 22], speed: [4, 4, 7, 7] };

  test.each([
    "param sped, s > 0; dist ~ normal(sped, s)",
    "dist ~ normal(sped * speed, s)",
    "dist ~ normal(sped, s); sped ~ normal(0, 10)",
  ])("is meant in %s", (model) => {
    expect(refusalOf(model, cars)).toBeUndefined();
  });

  test("is refused by a compiled model that has met other columns", () => {
    const model = compile("dist ~ normal(sped, s)");
    model.fit({ dist: cars.dist });
    expect(() => model.fit(cars)).toThrow(/close to `speed`/);
  });
});

describe("censoring", () => {
  const t = [3, 8, 5, 13, 7];
  const model = (condition) => `t ~ exponential(rate) censored right when ${condition}`;

  test("the result counts the censored rows among those that are fitted", () => {
    const result = fit(model("status == 1"), { t: [...t, null], status: [1, 2, 2, 1, 2, 1] });
    expect(result).toMatchObject({ nobs: 5, censored: 2 });
    expectClose(estimateOf(result, "rate"), 3 / 36, 1e-8);
    expect(fit("t ~ exponential(rate)", { t })).not.toHaveProperty("censored");
    expect(fit("t ~ exponential(rate) censored in (t, to]", { t, to: [3, 9, 5, null, 8] }).censored).toBe(3);
  });

  test.each(["status == 0", "not status", "status < 1"])("`%s` is refused for a status of 1 and 2", (condition) => {
    expect(refusalOf(model(condition), { t, status: [1, 2, 2, 1, 2] })).toContain("`status` holds 1 and 2");
  });

  test("a strict limit that the censored values lie on is refused", () => {
    expect(refusalOf("y ~ normal(m, s) censored left when y < 0", { y: [0, 1.5, 0, 4] })).toContain("no row meets");
  });

  test.each([
    ["status == 0", [1, 1, 1, 1, 1], 5 / 36],
    ["t >= 20", [1, 2, 2, 1, 2], 5 / 36],
    ["status == 0 where t > 3", [0, 2, 2, 1, 2], 4 / 33],
  ])("a sample with none censored by `%s` is fitted, with a note", (condition, status, rate) => {
    const result = fit(model(condition), { t, status });
    expect(result.censored).toBe(0);
    expect(result.diagnostics.map(({ code }) => code)).toContain("none-censored");
    expectClose(estimateOf(result, "rate"), rate, 1e-8);
  });
});

test("an empty `where` names its column, whatever another term has lost", () => {
  const data = { y: [1, 5, null, 2], gear: [3, 4, 4, 5] };
  expect(refusalOf("y ~ normal(m, s) where gear < 6; y ~ normal(m, s) where gear == 6", data)).toContain(
    "`gear` holds 3, 4 and 5",
  );
});

describe("weights", () => {
  const data = { y: [1, 4, 2, 7], w: [0.5, 1.5, 2, 4], p: [2, 2 / 3, 0.5, 0.25] };

  test.each(["y ~ normal(m, s) weight w", "y ~ normal(m, s) weight 1 / y^2", "loglik -(y - m)^2 weight 0.5"])(
    "%s is refused, with both other kinds",
    (model) => {
      expect(refusalOf(model, data)).toMatch(/not a whole number.*sampling weight w.*s \/ sqrt\(w\)/);
    },
  );

  test.each([
    ["w", "sum(w)"],
    ["w", "sum(w * y) / count()"],
    ["w", "mean(m * y * w + w)"],
    ["w", "sum(if(y > 2, w, 0))"],
    ["w / mean(w)", "sum(y * w)"],
    ["1 / p", "sum(y / p)"],
  ])("under `sampling weight %s`, %s is refused", (weight, aggregate) => {
    const model = `y ~ normal(m, s) sampling weight ${weight}`;
    expect(refusalOf(`${model}; report r = ${aggregate}`, data)).toContain("weights each row already");
    expect(() => fit(model, data).interval(aggregate)).toThrow("weights each row already");
  });

  test("aggregates are weighted once", () => {
    const result = fit("v = w / sum(w); y ~ normal(m, s) sampling weight 8 * v", data);
    const values = ["count()", "sum(y)", "mean(y)", "mean(y + w)"].map((target) => result.interval(target).estimate);
    for (const [i, value] of [8, 38.5, 38.5 / 8, 61 / 8].entries()) expectClose(values[i], value, 1e-12);
  });
});

describe("a count that misses its whole number by rounding", () => {
  const data = { share: [0.07, 0.29, 0.57, 0.58], n: [100, 100, 100, 100], k: [7, 29, 57, 58] };
  const computed = { ...data, c: data.share.map((share) => share * 100) };

  test.each([
    ["share * n ~ binomial(n, p)", "k ~ binomial(n, p)"],
    ["c ~ poisson(m)", "k ~ poisson(m)"],
    ["7 ~ binomial(c, p)", "7 ~ binomial(k, p)"],
    ["0.07 * 100 ~ binomial(7, p); 1 ~ binomial(0.29 * 100, p)", "7 ~ binomial(7, p); 1 ~ binomial(29, p)"],
    ["c ~ poisson(m) censored right when k == 29", "k ~ poisson(m) censored right when k == 29"],
    ["k ~ poisson(m) weight share * n", "k ~ poisson(m) weight k"],
  ])("%s is %s", (model, exact) => {
    expectClose(fit(model, computed).logLik, fit(exact, data).logLik, 1e-12);
  });

  test("has the whole number's residuals", () => {
    const [own, exact] = ["c", "k"].map((name) => residuals(fit(`${name} ~ poisson(m)`, computed))[name]);
    for (const [row, value] of exact.entries()) expectClose(own[row], value, 1e-8);
  });

  test("is no licence for a fraction", () => {
    expect(refusalOf("share * 99.9999 ~ poisson(m)", data)).toContain("not a whole number");
  });
});

describe("days", () => {
  const mean = (d) => estimateOf(fit("days(d) ~ normal(m, 1)", { d }), "m");

  // R: as.numeric(as.Date("2020-03-31")) is 18352.
  test.each([
    ["2020-03-31", 18352],
    ["2020/3/31", 18352],
    [20200331, 18352],
    ["2020-03", 18322],
    ["31/03/2020", 18352],
    ["3/31/2020 6:00 PM", 18352.75],
    ["31.3.2020", 18352],
    ["31MAR2020", 18352],
    ["March 31, 2020", 18352],
    ["2020-03-31 06:00", 18352.25],
    ["2020-03-31T14:00:00+02:00", 18352.5],
    [new Date(Date.UTC(2020, 2, 31, 12)), 18352.5],
    ["1969-12-31", -1],
  ])("%s is day %d", (date, days) => {
    expectClose(mean([date, null]), days, 1e-12);
  });

  test("one date settles the order for its column", () => {
    expectClose(mean(["01/04/2020", "31/03/2020"]), 18352.5, 1e-12);
    expectClose(mean(["04/01/2020", "03/31/2020"]), 18352.5, 1e-12);
  });

  test.each([
    [["01/01/2020", "03/04/2020"], /row 2 .*`d`.*day or the month first/],
    [["31/03/2020", "03/31/2020"], /has the month first, but/],
    [["2020-03-31", "2021-02-29"], /row 2 .*not a date/],
    [["31/03/20"], /not a date/],
    [[43921], /not a date/],
    [[2020.5], /not a date/],
  ])("%j is refused", (d, message) => {
    expect(refusalOf("days(d) ~ normal(m, 1)", { d })).toMatch(message);
  });

  test("gives a trend from any origin, and predicts at new dates", () => {
    const data = { d: ["2020-02-27", "2020-02-29", "2020-03-02"], y: [1, 4, 5] };
    const result = fit('t = days(d) - days("2020-02-29"); line = a + b * t; y ~ normal(line, s)', data);
    expectClose(estimateOf(result, "a"), 10 / 3, 1e-8);
    expectClose(predict(result, "line", { data: { d: ["2020-03-10"] } }).estimate[0], 10 / 3 + 10, 1e-8);
  });
});

test("`use` asks for no file but a .model", () => {
  const asked = [];
  const files = (path) => void asked.push(path);
  expect(refusalOf('use "notes.txt"; y ~ normal(m, 1)', { y: [1] }, { files })).toContain("end in .model");
  expect(asked).toEqual([]);
});
