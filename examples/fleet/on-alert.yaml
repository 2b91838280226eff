description: Notes an alert, and logs verbosely for ten minutes if it is critical.
steps:
  - tool: fs.write
    args: { path: alerts.log, content: "${{ steps.trigger.output.summary }}\n", append: true }
    commit: true
  - id: verbose
    tool: fs.write
    args: { path: app.ini, content: "level=debug\n" }
    when: steps.trigger.output.severity == "critical"
  - tool: sleep
    args: { for: 10m }
    when: steps.verbose.status == "completed"
  - tool: fs.write
    args: { path: app.ini, content: "level=info\n" }
    when: steps.verbose.status == "completed"
