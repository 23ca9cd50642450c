package lang

var ParseMinVersion = parseMinVersion
