# Save as .github/workflows/sayso.yml, and replace OWNER/sayso@COMMIT with where you get sayso.
name: sayso

on: pull_request

permissions:
  contents: read
  pull-requests: write # only for comments
  security-events: write # only for the upload to code scanning

# Two jobs at once could each make the same comment.
concurrency:
  group: sayso-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the trial merge and both its parents
          persist-credentials: false

      - id: sayso
        uses: OWNER/sayso@COMMIT
        with:
          comment-token: ${{ github.token }}

      # Optional: annotations and the job summary need neither of these.
      - if: ${{ !cancelled() && steps.sayso.outputs.complete == 'true' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.sayso.outputs.sarif }}
          category: sayso

      - if: ${{ !cancelled() && steps.sayso.outputs.html }}
        uses: actions/upload-artifact@v4
        with:
          name: sayso-report
          path: ${{ steps.sayso.outputs.html }}
