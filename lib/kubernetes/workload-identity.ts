export const WORKLOAD_IDENTITY_LABEL = { "azure.workload.identity/use": "true" } as const;

export function clientIdAnnotation(clientId: string): Record<string, string> {
  return { "azure.workload.identity/client-id": clientId };
}

/** The values with which most charts run their pods as an Azure identity. */
export function workloadIdentity(clientId: string): Record<"podLabels" | "serviceAccount", object> {
  return { podLabels: WORKLOAD_IDENTITY_LABEL, serviceAccount: { annotations: clientIdAnnotation(clientId) } };
}
