import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

const providerRoot = {
  regex: "^@cdktf/provider-[a-z]+(/lib(/index)?)?$",
  message: "Import one resource, such as @cdktf/provider-azurerm/lib/subnet: a provider's root costs seconds to load.",
};
const cdktf = { regex: "^(cdktf|constructs|@cdktf/provider-)", message: "Validation must run without loading cdktf." };

const runsTerraform = {
  name: "cdktf",
  importNames: ["DataResource", "CloudBackend"],
  message: "It runs `terraform version`, and synthesis must work without Terraform. Use ours in lib/terraform.",
};

/** Imports point one way: a layer may not reach the ones listed. */
function layer(files, above, ...more) {
  const upward = { regex: `^(\\.\\./)+(${above.join("|")})(/|$)`, message: "Imports point towards config/." };
  const restricted = { paths: [runsTerraform], patterns: [providerRoot, upward, ...more] };
  return { files, rules: { "no-restricted-imports": ["error", restricted] } };
}

export default tseslint.config(
  { ignores: ["dist", "cdktf.out", ".toolchain", ".scanners", "coverage"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-restricted-imports": ["error", { patterns: [providerRoot] }] },
  },
  {
    files: ["lib/**/*.ts", "main.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  layer(["lib/config/**"], ["terraform", "azure", "kubernetes", "addons", "stack", "cli", "index"], cdktf),
  // From a folder of config/, ../addons is config's own.
  layer(["lib/config/*/**"], ["terraform", "azure", "kubernetes", "\\.\\./addons", "stack", "cli", "index"], cdktf),
  layer(["lib/terraform/**"], ["azure", "kubernetes", "addons", "stack", "cli", "index"]),
  layer(["lib/azure/**"], ["kubernetes", "addons", "stack", "cli", "index"]),
  layer(["lib/kubernetes/**"], ["azure", "addons", "stack", "cli", "index"]),
  layer(["lib/addons/**"], ["stack", "cli", "index"]),
  { files: ["**/*.{js,cjs}"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["__tests__/**/*.test.ts"],
    languageOptions: { globals: globals.jest },
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
