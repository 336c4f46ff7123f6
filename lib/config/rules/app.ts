import type { Settings } from "../settings";
import { onlyWhen, rule, type Rule } from "./rule";

const KEYLESS_CHART = "0.44.13";
const KEYLESS_SERVER = "0.84.0";

function tooOldForKeyless({ storage }: Settings, pinned: string | undefined, minimum: string): string | false {
  const keyless = "keyless" in storage && storage.keyless;
  const older = pinned !== undefined && pinned.localeCompare(minimum, "en", { numeric: true }) < 0;
  return keyless && older && `storage.keyless needs ${minimum} or later; older ones fail silently. Raise this version.`;
}

const installed = ({ app }: Settings): boolean => app.install;
const operatorInstalled = ({ app }: Settings): boolean => app.install && app.operator.install;

export const appRules: readonly Rule[] = [
  rule("app.chart.version", ["storage"], (s) => tooOldForKeyless(s, s.app.chart.version, KEYLESS_CHART)),
  rule("app.version", ["storage"], (s) => tooOldForKeyless(s, s.app.version, KEYLESS_SERVER)),
  onlyWhen("app.chart.repository", ["app.chart"], (s) => s.app.chart.version, "app.chart.version is set"),
  rule(
    "app.airgapped",
    ["app.chart", "app.version"],
    ({ app }) =>
      app.airgapped &&
      !(app.chart.version && app.version) &&
      "Without the release channel nothing chooses a release. Set app.chart.version and app.version.",
  ),
  rule("app.secretEnv", ["app.env"], ({ app }) => {
    const twice = app.secretEnv.find((name) => Object.hasOwn(app.env, name));
    return twice && `${twice} is also in app.env. Keep one of the two.`;
  }),
  ...["app.operator.install", "tls.certManager", "privateLink.allowedSubscriptions"].map((key) =>
    onlyWhen(key, ["app.install"], installed, "app.install is true"),
  ),
  ...["app.operator.version", "app.operator.chartVersion", "app.operator.repository", "app.airgapped"].map((key) =>
    onlyWhen(key, ["app.install", "app.operator"], operatorInstalled, "app.install and app.operator.install are true"),
  ),
];
