extends SceneTree
## Runs every test_ method of every *_test.gd, or those whose names have the given text.


func _initialize():
	var filter = "".join(OS.get_cmdline_user_args())
	var count = 0
	var failed = []
	await process_frame
	for file in DirAccess.get_files_at("res://"):
		if not file.ends_with("_test.gd"):
			continue
		var script = load("res://" + file)
		if script == null or not script.can_instantiate():
			failed.append(file)
			continue
		for method in script.get_script_method_list():
			var title = "%s %s" % [file.get_basename(), method.name]
			if method.name.begins_with("test_") and (filter.is_empty() or filter in title):
				count += 1
				if not await _run(script, method.name, title):
					failed.append(title)
	print("%d tests, of which these failed: %s" % [count, failed])
	quit(0 if count > 0 and failed.is_empty() else 1)


func _run(script, method, title):
	var test = script.new()
	test.name = "Scene"
	root.add_child(test)
	OS.add_logger(test.console)
	await test.call(method)
	var console = test.console
	var failures = test.failures
	if test.checks == 0:
		failures.append("it checked nothing")
	test.free()
	OS.remove_logger(console)
	failures.append_array(console.lines.map(func(line): return "unexpected: " + line))
	print("%s %s" % ["ok  " if failures.is_empty() else "FAIL", title])
	for failure in failures:
		print("     ", failure)
	return failures.is_empty()
