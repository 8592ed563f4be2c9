using Godot;

public partial class Level : Node2D
{
    public override void _Ready()
    {
        Node generator = GetNode("MapGenerator");
        generator.Set("algorithm", ClassDB.ClassGetIntegerConstant("MapGenerator", "ALGORITHM_CAVES"));
        generator.Set("seed", 42);
        if (generator.Call("generate").As<Error>() != Error.Ok)
        {
            return;
        }

        GodotObject map = generator.Call("get_map").AsGodotObject();
        Vector2I start = map.Call("get_start").AsVector2I();
        GetNode<Node2D>("Player").GlobalPosition = generator.Call("cell_to_global", start).AsVector2();

        var rooms = map.Call("get_rooms").AsGodotArray<GodotObject>();
        GD.Print($"The cave has {rooms.Count} rooms, and the first is at {rooms[0].Get("center")}.");
    }
}
