@rem msd-mark for cmd, PowerShell and pre-commit on Windows. It is silent, and always exits 0.
@"%~dp0msd-publish.exe" --marker %*
@exit /b 0
