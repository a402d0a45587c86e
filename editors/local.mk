# Listed one by one, so that node_modules stays out of the tarball.
EXTRA_DIST += \
    editors/vscode/.npmrc \
    editors/vscode/README.md \
    editors/vscode/language-configuration.json \
    editors/vscode/package-lock.json \
    editors/vscode/package.json \
    editors/vscode/src \
    editors/vscode/syntaxes \
    editors/vscode/tsconfig.json
