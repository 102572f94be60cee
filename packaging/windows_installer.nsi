; Installs for one user, with no administrator. windows_installer.py defines VERSION, FILES and INSTALLER.
Target amd64-unicode
Name "lmexplorer"
OutFile "${INSTALLER}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor lzma
BrandingText "lmexplorer ${VERSION}"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\lmexplorer"
!define PYTHON "$INSTDIR\runtime\python.exe"
!define PYTHONW "$INSTDIR\runtime\pythonw.exe"
; -I keeps out the current folder, the user's own packages and PYTHON* variables.
!define START "-I -m lmexplorer"
!define ICON "$INSTDIR\lmexplorer.ico"
!define CACHE "$LOCALAPPDATA\lmexplorer\Cache"

InstallDir "$LOCALAPPDATA\Programs\lmexplorer"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinMessages.nsh

!define MUI_ICON "${FILES}/lmexplorer.ico"
!define MUI_UNICON "${FILES}/lmexplorer.ico"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!define MUI_FINISHPAGE_TEXT "lmexplorer is in the Start menu, and its projects and lessons open by double click."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "lmexplorer will be removed. Your projects, models and preferences stay."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "lmexplorer is open. Save your work and close it." /SD IDCANCEL IDCANCEL`
      Abort "lmexplorer is open, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro ChangePath action
  nsExec::ExecToLog '"${PYTHON}" -I "$INSTDIR\runtime\windows_path.py" ${action} "$INSTDIR\command"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AddFileType extension kind
  WriteRegStr HKCU "Software\Classes\.${extension}" "" "lmexplorer.${kind}"
  WriteRegStr HKCU "Software\Classes\lmexplorer.${kind}" "" "lmexplorer ${kind}"
  WriteRegStr HKCU "Software\Classes\lmexplorer.${kind}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "Software\Classes\lmexplorer.${kind}\shell\open" "FriendlyAppName" "lmexplorer"
  WriteRegStr HKCU "Software\Classes\lmexplorer.${kind}\shell\open\command" "" '"${PYTHONW}" ${START} "%1"'
!macroend

!macro RemoveFileType extension kind
  DeleteRegKey HKCU "Software\Classes\.${extension}"
  DeleteRegKey HKCU "Software\Classes\lmexplorer.${kind}"
!macroend

; Only what is ours, by name: the user may have saved work beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PYTHONW}"
  !insertmacro WaitUntilClosed "${PYTHON}"
  !insertmacro ChangePath remove
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\command\lmexplorer.cmd"
  RMDir "$INSTDIR\command"
!macroend

Section "lmexplorer"
  SectionIn RO
  ${If} ${FileExists} "${ICON}"
    !insertmacro RemoveProgram
  ${ElseIf} ${FileExists} "$INSTDIR\runtime"
  ${OrIf} ${FileExists} "$INSTDIR\licences"
    ; The uninstaller would take them for ours.
    MessageBox MB_ICONSTOP "$INSTDIR already has a folder named runtime or licences. Choose another." /SD IDOK
    Abort "Nothing was changed."
  ${EndIf}
  SetOutPath "$INSTDIR"
  File "${FILES}/lmexplorer.ico"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$INSTDIR\runtime"
  File /r "${FILES}/runtime/*"
  SetOutPath "$INSTDIR\licences"
  File /r "${FILES}/licences/*"

  ; Python compiles what it imports, which would otherwise hold up the first start.
  DetailPrint "Preparing the first start"
  nsExec::ExecToLog '"${PYTHON}" -I -c "import lmexplorer.gui.window"'
  Pop $0

  ; A shortcut starts in the output folder.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\lmexplorer.lnk" "${PYTHONW}" "${START}" "${ICON}" 0 SW_SHOWNORMAL "" "Explore language models"

  !insertmacro AddFileType lmxp project
  !insertmacro AddFileType lmxl lesson
  ${RefreshShellIcons}

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "lmexplorer"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section /o "The lmexplorer command, for terminals" CommandLine
  SetOutPath "$INSTDIR\command"
  File "${FILES}/lmexplorer.cmd"
  !insertmacro ChangePath add
SectionEnd

Function .onInit
  ; An upgrade keeps the command, and /COMMAND asks for it in a silent install.
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/COMMAND" $1
  ${IfNot} ${Errors}
  ${OrIf} ${FileExists} "$INSTDIR\command\lmexplorer.cmd"
    !insertmacro SelectSection ${CommandLine}
  ${EndIf}
FunctionEnd

Function OpenWindow
  SetOutPath "$DOCUMENTS"
  Exec '"${PYTHONW}" ${START}'
FunctionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "${ICON}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\lmexplorer.lnk"
  ; Compiled code goes. The folders go only if empty, since they may hold downloads or unsaved work.
  RMDir /r "${CACHE}\numba"
  RMDir "${CACHE}\scratch"
  RMDir "${CACHE}"
  !insertmacro RemoveFileType lmxp project
  !insertmacro RemoveFileType lmxl lesson
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  ${RefreshShellIcons}
SectionEnd
