import type { Tree } from "../config/tree";

/** A pod of one container that meets the restricted Pod Security Standard and cannot call Kubernetes. */
export function restrictedPod(user: number, container: Tree, more: Tree): Tree {
  return {
    automountServiceAccountToken: false,
    securityContext: { runAsNonRoot: true, runAsUser: user, seccompProfile: { type: "RuntimeDefault" } },
    containers: [
      { ...container, securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } } },
    ],
    ...more,
  };
}
