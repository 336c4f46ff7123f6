{{- $known := lookup "v1" "Secret" .Release.Namespace .Values.name }}
{{- if and (not $known) .Values.copyFrom }}
  {{- $from := .Values.copyFrom }}
  {{- $known = lookup "v1" "Secret" $from.namespace $from.name }}
  {{- if not $known }}
    {{- fail (printf "The backup opens only with its own root password. Create the Secret %s/%s with that under the key password." $from.namespace $from.name) }}
  {{- end }}
{{- end }}
{{- $password := randAlphaNum 32 }}
{{- if $known }}
  {{- $password = b64dec $known.data.password }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ quote .Values.name }}
  annotations:
    helm.sh/resource-policy: keep
data:
  password: {{ b64enc $password | quote }}
  {{- range $key, $prefix := .Values.prefixed }}
  {{ $key }}: {{ print $prefix $password | b64enc | quote }}
  {{- end }}
