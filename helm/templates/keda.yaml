{{- if .Values.keda.enabled -}}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "wirescreen.metadata" (list . "" dict) }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: {{ include "wirescreen.name" . }}}
  minReplicaCount: {{ .Values.keda.minReplicas }}
  maxReplicaCount: {{ .Values.keda.maxReplicas }}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ .Values.kafka.brokers | quote }}
        consumerGroup: {{ .Values.kafka.group | quote }}
        topic: {{ .Values.kafka.topic | quote }}
        lagThreshold: {{ .Values.keda.lagThreshold | int64 | quote }}
        offsetResetPolicy: earliest
      {{- with .Values.keda.authenticationRef }}
      authenticationRef: {name: {{ quote . }}}
      {{- end }}
{{- end }}
