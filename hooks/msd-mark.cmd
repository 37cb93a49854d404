@rem msd-mark for cmd, PowerShell and pre-commit on Windows. It is silent, and always exits 0.
@rem What the user's shell has set for their own Python would break ours.
@setlocal
@set "PYTHONPATH="
@set "PYTHONHOME="
@"%~dp0msd-publish.exe" --marker %*
@exit /b 0
