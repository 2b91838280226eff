# qualm fleet apply examples/fleet/fleet.yaml
# ALERT_SECRET=$(openssl rand -hex 16) qualm worker --webhook-port 8790
name: night-shift

agents:
  - name: lead
    role: You look after this service. Hand file chores to the janitor.
    model: anthropic/claude-sonnet-4-5
    tools: [fs.*, shell, delegate, sleep]
    workspace: workspace
    budget: { steps: 40, tokens: 200000, time: 10m }
  - name: janitor
    tools: [fs.*, sleep]
    workspace: workspace
    temperament: { sensitivity: 1.5 }

schedules:
  - name: heartbeat
    agent: janitor
    every: 1m
    steps:
      - tool: fs.write
        args: { path: heartbeat.log, content: "alive\n", append: true }
  - name: morning-review
    agent: lead
    cron: 30 6 * * mon-fri
    timeZone: Europe/Berlin
    goal: Read alerts.log, and summarise the night in review.md.

triggers:
  - name: alert
    agent: janitor
    webhook: { secretEnv: ALERT_SECRET }
    concurrency: 1
    plan: on-alert.yaml
