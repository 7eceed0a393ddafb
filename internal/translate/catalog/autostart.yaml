messages:
  'Windows starts no command of more than %d characters at login: move the program or its data to a shorter path':
    'Windows 登录时不会启动超过{1}个字符的命令：请把程序或数据目录移到较短的路径下'
