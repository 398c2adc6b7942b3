apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "wirescreen.metadata" (list . "" dict) }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- include "wirescreen.selector" . | nindent 6 }}
