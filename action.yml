name: upgrade-stack
description: Rehearses a provider bump in its pull request, upgrades the state before a deployment, or rolls that back.

# Any other flag is set by its variable in the step's `env`, such as UPGRADE_STACK_ACCEPT_DRIFT.
inputs:
  command:
    description: rehearse, upgrade, rollback, or setup, which only puts upgrade-stack on PATH.
    default: rehearse
  stack:
    description: The stack, or several with one on each line. By default, UPGRADE_STACK_STACK.
  working-directory:
    description: The folder of the Pulumi project.
    default: .
  install:
    description: Whether to run `pulumi install` first. Set it to false if an earlier step installs the packages.
    default: "true"
  comment:
    description: Whether a rehearsal reports in a comment on the pull request.
    default: "true"
  upload-backup:
    description: >-
      Whether an upgrade keeps its backup as an artifact. Whoever can read the repository can read the state in it,
      apart from its secrets, so by default only a private repository does.
    default: ${{ github.event.repository.private == true }}
  run-id:
    description: For a rollback, the workflow run that upgraded. It is the number in that run's address.
  github-token:
    description: A comment needs `pull-requests` to be writable with this token, and a rollback `actions` to be readable.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the Markdown report of a rehearsal or an upgrade.
    value: ${{ steps.prepare.outputs.report }}
  runs-dir:
    description: The folder that holds an upgrade's backup.
    value: ${{ steps.prepare.outputs.runs-dir }}

# Inputs reach the scripts as variables, so that no input is run as code. With `exec`, a cancellation reaches the tool.
runs:
  using: composite
  steps:
    - name: Check the inputs
      id: prepare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_STACK: ${{ inputs.stack || env.UPGRADE_STACK_STACK }}
        INPUT_INSTALL: ${{ inputs.install }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_UPLOAD_BACKUP: ${{ inputs.upload-backup }}
        INPUT_RUN_ID: ${{ inputs.run-id }}
      run: node "$GITHUB_ACTION_PATH/action/prepare.mjs"

    # The tool is built in the action's own folder. In the project, its TypeScript would displace the one in Pulumi.
    - name: Build upgrade-stack
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -x dist/bin/upgrade-stack.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi

    - name: Install Pulumi
      if: steps.prepare.outputs.has-pulumi == 'false'
      uses: pulumi/actions@v6

    - name: Install the project's packages
      if: inputs.command != 'setup' && inputs.install == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: exec pulumi install --non-interactive

    - name: Rehearse
      if: inputs.command == 'rehearse'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        UPGRADE_STACK_STACK: ${{ inputs.stack || env.UPGRADE_STACK_STACK }}
        UPGRADE_STACK_MARKDOWN: ${{ steps.prepare.outputs.report }}
      run: exec upgrade-stack --dry-run

    - name: Comment
      if: ${{ !cancelled() && steps.prepare.outputs.comments == 'true' && github.event.pull_request }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        REPORT: ${{ steps.prepare.outputs.report }}
        SUBJECT: ${{ steps.prepare.outputs.subject }}
        MATRIX: ${{ toJSON(matrix) }}
      run: node "$GITHUB_ACTION_PATH/action/comment.mjs"

    - name: Upgrade
      id: upgrade
      if: inputs.command == 'upgrade'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        UPGRADE_STACK_STACK: ${{ inputs.stack || env.UPGRADE_STACK_STACK }}
        UPGRADE_STACK_MARKDOWN: ${{ steps.prepare.outputs.report }}
        UPGRADE_STACK_RUNS_DIR: ${{ steps.prepare.outputs.runs-dir }}
      run: exec upgrade-stack --yes

    - name: Keep the backup
      if: always() && steps.prepare.outputs.uploads == 'true' && steps.upgrade.outcome != 'skipped'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.runs-dir }}
        include-hidden-files: true
        if-no-files-found: ignore
        retention-days: 30

    - name: Check that program and state agree
      if: inputs.command == 'upgrade'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        UPGRADE_STACK_STACK: ${{ inputs.stack || env.UPGRADE_STACK_STACK }}
        UPGRADE_STACK_RUNS_DIR: ${{ steps.prepare.outputs.runs-dir }}
      run: exec upgrade-stack status --check

    - name: Fetch the backup
      if: inputs.command == 'rollback'
      uses: actions/download-artifact@v5
      with:
        run-id: ${{ inputs.run-id }}
        github-token: ${{ inputs.github-token }}
        pattern: upgrade-stack-${{ steps.prepare.outputs.subject }}-*
        merge-multiple: true
        path: ${{ steps.prepare.outputs.runs-dir }}

    - name: Roll back
      if: inputs.command == 'rollback'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        UPGRADE_STACK_STACK: ${{ inputs.stack || env.UPGRADE_STACK_STACK }}
        UPGRADE_STACK_RUNS_DIR: ${{ steps.prepare.outputs.runs-dir }}
      run: |
        if ! compgen -G "$UPGRADE_STACK_RUNS_DIR/*/run.json" > /dev/null; then
          echo "::error::That workflow run has no backup for this stack and working-directory."
          exit 1
        fi
        exec upgrade-stack rollback --yes
