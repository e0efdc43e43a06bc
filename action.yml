name: sayso
description: Verify a pull request, and write annotations, a job summary and SARIF.

inputs:
  base:
    description: The commit or branch to compare with. By default, the one that the event names.
  goal:
    description: What the change is meant to do.
    default: ${{ github.event.pull_request.title }}
  rounds:
    description: Rounds of review; 0 runs the built-in checks alone. By default, as the settings say.
  prove:
    description: Also run the project's checks. This runs the change's code.
    default: "false"
  mutate:
    description: Also break changed lines, to see if the tests notice. It implies `prove`.
    default: "false"
  accept-waivers:
    description: Also count the waivers that the change itself adds to sayso-waivers.toml.
    default: "false"
  comment-token:
    description: A token that may write to pull requests, to keep a summary comment and put findings on their lines.
  extras:
    description: Set it to `api` if the settings have a lens with `via = "api"`.
  python:
    description: The Python, 3.11 or newer, to install sayso with.
    default: python3
  path:
    description: The folder of the checkout to verify.
    default: .

outputs:
  outcome:
    description: pass, fail, incomplete, nothing-to-verify or error.
    value: ${{ steps.verify.outputs.outcome }}
  complete:
    description: true if nothing went unchecked.
    value: ${{ steps.verify.outputs.complete }}
  sarif:
    description: The path of the report as SARIF.
    value: ${{ steps.verify.outputs.sarif }}
  html:
    description: The path of the report as a page.
    value: ${{ steps.verify.outputs.html }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.verify.outputs.json }}

# Inputs reach the scripts as variables alone, and -I keeps the change's folder off Python's path.
runs:
  using: composite
  steps:
    - name: Install sayso
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_EXTRAS: ${{ inputs.extras }}
      run: |
        "$INPUT_PYTHON" -I -m venv sayso-venv
        sayso-venv/bin/python -I -m pip install --quiet --disable-pip-version-check \
          "$GITHUB_ACTION_PATH${INPUT_EXTRAS:+[$INPUT_EXTRAS]}"
    - name: Verify
      id: verify
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_GOAL: ${{ inputs.goal }}
        INPUT_ROUNDS: ${{ inputs.rounds }}
        INPUT_PROVE: ${{ inputs.prove }}
        INPUT_MUTATE: ${{ inputs.mutate }}
        INPUT_ACCEPT_WAIVERS: ${{ inputs.accept-waivers }}
        INPUT_COMMENT_TOKEN: ${{ inputs.comment-token }}
      # The token leaves the environment, which lenses and checks inherit.
      run: |
        exec env -u INPUT_COMMENT_TOKEN "$RUNNER_TEMP/sayso-venv/bin/python" -I -m sayso action \
          --token-on-stdin <<<"$INPUT_COMMENT_TOKEN"
