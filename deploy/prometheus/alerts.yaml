groups:
  - name: glyphsmith
    rules:
      - alert: GlyphsmithDown
        expr: absent(up{job="glyphsmith"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Glyphsmith node answers a scrape.
      - alert: GlyphsmithModelsMissing
        expr: |
          absent(ray_serve_deployment_replica_healthy{deployment="Encoder"} == 1)
          or absent(ray_serve_deployment_replica_healthy{deployment="Generator"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The Encoder or the Generator has no replica with a loaded model.
      - alert: GlyphsmithCallsFailing
        expr: |
          sum(rate(ray_glyphsmith_calls_total{code=~"INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m]))
          / sum(rate(ray_glyphsmith_calls_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of calls fail through no fault of the caller. Check the store first.
      - alert: GlyphsmithOverloaded
        expr: |
          sum(rate(ray_glyphsmith_calls_total{code="RESOURCE_EXHAUSTED"}[5m]))
          / sum(rate(ray_glyphsmith_calls_total[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of calls are refused. Raise max_replicas, or add workers.
      - alert: GlyphsmithGlyphsFailing
        expr: |
          sum(rate(ray_glyphsmith_failed_glyphs_total[30m]))
          / sum(rate(ray_glyphsmith_glyphs_total[30m])) > 0.2
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: One glyph fails for every five that are made. Was the model changed?
      - alert: GlyphsmithJobStalled
        expr: |
          max(ray_glyphsmith_open_jobs) > 0
          and max(changes(ray_glyphsmith_job_files_left[30m])) == 0
        for: 45m
        labels: {severity: warning}
        annotations:
          summary: A batch job is open, but has finished no font for over an hour.
