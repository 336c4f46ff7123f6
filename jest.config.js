const shared = {
  testEnvironment: "node",
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022" } }] },
  modulePathIgnorePatterns: ["<rootDir>/(dist|\\.toolchain|cdktf\\.out)/"],
  roots: ["<rootDir>/__tests__", "<rootDir>/lib"],
};

// Deploy tests mostly wait out the providers' fixed sleeps, so their files all run at once, whatever the core count.
// Jest takes this setting for a whole run, not for a project.
const deploying = process.argv.includes("deploy") ? { maxWorkers: 16 } : {};

module.exports = {
  ...deploying,
  projects: [
    {
      ...shared,
      displayName: "unit",
      testMatch: ["**/*.test.ts"],
      testPathIgnorePatterns: ["<rootDir>/__tests__/deploy/"],
    },
    {
      ...shared,
      displayName: "deploy",
      testMatch: ["<rootDir>/__tests__/deploy/**/*.test.ts"],
      globalSetup: "<rootDir>/__tests__/support/global-setup.ts",
    },
  ],
};
