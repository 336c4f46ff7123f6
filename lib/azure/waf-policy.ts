import { WebApplicationFirewallPolicy } from "@cdktf/provider-azurerm/lib/web-application-firewall-policy";
import type { Construct } from "constructs";
import type { ModuleProps } from "./context";

export function wafPolicy(
  scope: Construct,
  id: string,
  { config, placement }: ModuleProps,
): WebApplicationFirewallPolicy {
  const { allowedIpRanges, existing } = config.network;
  // On a new network the security group holds the list.
  const allowList = existing && allowedIpRanges.length > 0;
  return new WebApplicationFirewallPolicy(scope, id, {
    name: config.names.wafPolicy,
    ...placement,
    // W&B's bodies are users' code, logs and large files, which size limits and injection rules would refuse.
    policySettings: {
      enabled: true,
      mode: config.gateway.waf === "prevention" ? "Prevention" : "Detection",
      requestBodyCheck: false,
      requestBodyEnforcement: false,
      fileUploadEnforcement: false,
    },
    managedRules: {
      managedRuleSet: [
        {
          type: "OWASP",
          version: "3.2",
          ruleGroupOverride: [
            // These refuse W&B's own clients: python-requests as the user agent, no Accept header, binary uploads,
            // the names of logged files such as output.log, and PUT.
            { ruleGroupName: "REQUEST-913-SCANNER-DETECTION", rule: [{ id: "913101", enabled: false }] },
            {
              ruleGroupName: "REQUEST-920-PROTOCOL-ENFORCEMENT",
              rule: ["920300", "920420", "920440"].map((rule) => ({ id: rule, enabled: false })),
            },
            { ruleGroupName: "REQUEST-911-METHOD-ENFORCEMENT", rule: [{ id: "911100", enabled: false }] },
          ],
        },
      ],
    },
    customRules: allowList
      ? [
          {
            name: "AllowList",
            priority: 1,
            ruleType: "MatchRule",
            action: "Block",
            matchConditions: [
              {
                matchVariables: [{ variableName: "RemoteAddr" }],
                operator: "IPMatch",
                negationCondition: true,
                matchValues: allowedIpRanges,
              },
            ],
          },
        ]
      : undefined,
  });
}
