{{- /* A class cannot be edited, so an earlier copy wins over its source. */}}
{{- $source := lookup "storage.k8s.io/v1" "StorageClass" "" .Values.name }}
{{- $names := list }}
{{- range (lookup "storage.k8s.io/v1" "StorageClass" "" "").items }}
  {{- $names = append $names .metadata.name }}
  {{- $isDefault := eq (dig "metadata" "annotations" "storageclass.kubernetes.io/is-default-class" "" .) "true" }}
  {{- if and (not $source) (ternary $isDefault (eq .metadata.name $.Values.source) (empty $.Values.source)) }}
    {{- $source = . }}
  {{- end }}
{{- end }}
{{- if not $source }}
  {{- $wanted := .Values.source | default "that is marked as the default" }}
  {{- fail (printf "The cluster has no StorageClass %s. Set storageClass to one of: %s." $wanted (join ", " $names)) }}
{{- end }}
{{- $copy := omit $source "metadata" }}
{{- $_ := set $copy "apiVersion" "storage.k8s.io/v1" }}
{{- $_ = set $copy "kind" "StorageClass" }}
{{- $_ = set $copy "metadata" (dict "name" .Values.name) }}
{{- $_ = set $copy "reclaimPolicy" "Retain" }}
{{ toJson $copy }}
