apiVersion: v1
kind: ConfigMap
{{ include "wirescreen.metadata" (list . "-settings" dict) }}
data:
  settings.yaml: |
    {{- include "wirescreen.settings" . | nindent 4 }}
---
apiVersion: v1
kind: ConfigMap
{{ include "wirescreen.metadata" (list . "-rules" dict) }}
{{- $files := deepCopy .Values.files }}
{{- with .Values.rules }}{{ $_ := set $files "rules.yaml" . }}{{ end }}
{{- with .Values.suppressions }}{{ $_ := set $files "suppressions.yaml" . }}{{ end }}
data: {{- toYaml $files | nindent 2 }}
